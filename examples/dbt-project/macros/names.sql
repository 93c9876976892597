{# In production a folder's schema is used as it is. Elsewhere everything goes to the developer's own. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name if custom_schema_name and target.name == 'prod' else target.schema }}
{%- endmacro %}
