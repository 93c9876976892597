{{ config(
    materialized='incremental',
    post_hook="delete from {{ this }} where payment_method in (select method from {{ ref('complimentary') }})"
) }}

select {{ columns_except(ref('stg_tickets'), ['buyer_email']) }}
from {{ ref('stg_tickets') }}
{% if is_incremental() %}
where sold_at > (select max(sold_at) from {{ this }})
{% endif %}
