select c1->'a', array_map((x, y) -> 1, c2), map{'k': c3}, array<int>[c4] from t1 [_META_], unnest(c5) as u (x);
insert into t1 properties ('strict_mode' = 'true') by name select c1 from t2;
create table t1 primary key (a) distributed by hash (a) order by (a) as select c1 from t2;
create materialized view t1 partition by date_trunc('day', a) refresh async every (interval 1 day) as select c1 from t2;
alter table t1 swap with t2;
select c1 -> 'a', c2.a, [c3, 1], map{1: c4}, array_map((x, y) -> 1, c5, c6), date_slice(c7, interval 1 day, ceil), row(c8, 1) from t1 [_META_] join [broadcast] t2 on c9, unnest(c10) u, table(generate_series(1, 2)) qualify row_number() over (order by c11) = 1
select * exclude (a) from t1 pivot (sum(c1) for c2 in (1, 2))
create table t1 (k bigint auto_increment, g int as c1 + 1) primary key (k) partition by date_trunc('day', d) distributed by hash (k) order by (g) properties ("a" = "b")
create materialized view t1 distributed by hash (a) refresh deferred async start ('2025-01-01') every (interval 1 day) partition by d order by (a) as select c1 from t2
submit task k schedule every (interval 1 minute) as insert overwrite t1 by name select c1 from t2
insert into files("path" = "s3://b/o", "format" = "parquet") select c1 from t1
load label l (data from table t1 into table t2 set (c1 = bitmap_dict(c2))) with resource 'spark'
create routine load j on t1 columns terminated by ',', columns (c1, c2) properties ("format" = "json") from kafka ("kafka_topic" = "a")
with w as (select c1 from t1) update t2 set c2 = c3 from w where c4; alter materialized view t3 swap with t4; refresh materialized view t with sync mode
