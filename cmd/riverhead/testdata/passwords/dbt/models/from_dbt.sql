{% set token = 's3cr3tSet' %}
select dec(a, '{{ var("api_key") }}', '{{ token }}', '{{ env_var("DB_PASSWORD", "s3cr3tDefault") }}') as a, {{ unlock('b') }} as b from ods.u
