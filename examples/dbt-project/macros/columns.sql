{% macro in_euros(cents) %}{{ cents }} / 100.0{% endmacro %}

{% macro columns_except(relation, left_out) -%}
    {%- for column in adapter.get_columns_in_relation(relation) if column.name not in left_out -%}
        {{ column.name }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}
