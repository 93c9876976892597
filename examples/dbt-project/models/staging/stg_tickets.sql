select
    id as ticket_id,
    screening_id,
    buyer_email,
    payment_method,
    {{ in_euros('price_cents') }} as price,
    sold_at
from {{ source('box_office', 'tickets') }}
where not refunded
