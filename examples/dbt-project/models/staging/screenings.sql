{{ config(materialized='ephemeral') }}

select id as screening_id, film_id from {{ source('box_office', 'screenings') }}
