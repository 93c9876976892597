select as struct c1, r'\d', b"a", '''a 'b' c''', rb'\x', numeric '1', range<date> '[2020-01-01, UNBOUNDED)', @p, @@time_zone from `p-1.d.t1` # note
select c1[ordinal(1)].a, c2 like any ('a', 'b'), c3 in unnest(c4), cast(c5 as string format 'YYYY' at time zone 'UTC') from p-1.d.t1
select any_value(c1 having max c2), array_agg(distinct c3 ignore nulls order by c4 desc limit 2), safe.parse_date('%F', c5), net.host(c6) from t1
select with aggregation_threshold options (threshold = 5) c1 from t1 tablesample system (1 percent) group by c1, () qualify true window w as (order by c2)
select c1 from t1 full outer union all by name select c2 from t2 inner union all corresponding by (a) select c3 from t3
select (c1).upper().trim(), array<struct<a int64, b array<string>>>[], struct<int64, date>(1, c2), date(c3), current_datetime, interval c4 day from t1
select c1 from ml.predict(model `d.m`, (select c2 from t1), struct(0.5 as threshold)), appends(table t2, null, null)
select c1 from t1 for system_time as of timestamp_sub(current_timestamp(), interval 1 hour), `region-us`.information_schema.t2
select c1 from t1 unpivot ((a, b) for k in ((c2, c3) as 'x', (c4, c5) as 1))
from t1 |> where c1 > 0 |> extend c2 as b |> set a = c3 |> distinct |> left join t2 using (k) |> aggregate count(*) group and order by c4 desc |> limit 1
from t1 |> window sum(c1) over () as s |> tablesample system (1 percent) |> pivot (sum(c2) for c3 in ('a')) |> union all (select c4 from t2), (select 1)
create or replace table t1 (a int64 not null options (description = 'x'), s struct<b string options (description = 'y'), c array<int64>>, primary key (a) not enforced) partition by date(ts) cluster by a, location options (labels = [('a', 'b')])
create table if not exists t1 partition by range_bucket(a, generate_array(0, 9, 1)) default collate 'und:ci' as (select c1 from t2)
create external table t1 with partition columns (d date) with connection `us.c` options (format = 'CSV', uris = ['gs://b/*'])
create materialized view t1 partition by d options (enable_refresh = false) as select c1 from t2
create view t1 (a options (description = 'x')) as with w as (select c1 from t2) select * from w
create materialized view t1 as replica of t2
create search index i on t (all columns); create row access policy p on t grant to ('user:a') filter using (true)
alter table t1 add column if not exists a string options (description = 'x'), add column b int64, alter column c set options (description = 'y'), set default collate ''
alter view t1 set options (description = 'x'); alter schema s set options (a = 1); drop snapshot table t2; drop table function f
merge t1 t using t2 s on false when not matched by target then insert row when not matched by source and c1 then delete
delete t1 where true; update t2 x set x.c1 = c2 from t3 where true; insert t4 (a) values (default), (1)
load data into temp table t1 (a int64) partition by d from files (format = 'CSV', uris = ['gs://b/a']) with partition columns
grant `roles/bigquery.dataViewer` on table t to 'user:a'; undrop schema s
