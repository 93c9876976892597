{% macro unlock(column) %}{% set pepper = 's3cr3tMacro' %}dec({{ column }}, '{{ pepper }}'){% endmacro %}
