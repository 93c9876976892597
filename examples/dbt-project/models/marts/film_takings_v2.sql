select
    films.title,
    {% for method in var('payment_methods') -%}
    sum(case when sales.payment_method = '{{ method }}' then sales.price end) as {{ method }}_takings,
    {% endfor -%}
    sum(sales.price) as takings
from {{ ref('ticket_sales') }} as sales
join {{ ref('screenings') }} as screenings using (screening_id)
join {{ ref('films') }} as films on films.id = screenings.film_id
group by 1
