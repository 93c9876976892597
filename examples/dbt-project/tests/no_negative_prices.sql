select ticket_id from {{ ref('ticket_sales') }} where price < 0
