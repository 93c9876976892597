select c1:a.b[*].c, c2:['k']::int, c3?::int, try_cast(c4 as variant), timestampdiff(day, c5, c6), date_add(week, 1, c7) from t1@v2 qualify rank() over (order by c8) = 1
select c1 from stream (t1) with (skipchangecommits = true) watermark ts delay of interval 5 minutes as x, stream t2 y, t3 timestamp as of '2025-01-01'
select c1 from t1, lateral variant_explode(c2) v, read_kafka(bootstrapServers => 'k', subscribe => 'a')
create or replace table t1 (a bigint generated always as identity (start with 1), b int mask m using columns (a), c date generated always as (cast(c1 as date)), constraint k primary key (a) rely) using delta cluster by auto with row filter f on (a) comment 'x'
create or refresh private materialized view t1 (constraint ok expect (a > 0) on violation fail update) schedule every 1 hour as select c1 from t2
create or refresh streaming table t1 trigger on update at most every interval 1 minute as select c1 from stream t2
create temporary streaming live view t1 as select c1 from stream(live.t2)
create flow f comment 'x' as insert into once t1 by name select c1 from t2
apply changes into live.t1 from stream(t2) keys (c1, c2) ignore null updates apply as truncate when c3 = 'T' sequence by struct(c4, c5) track history on * except (a)
create table if not exists t1 shallow clone delta.`/mnt/a` version as of 2 location '/mnt/b'
insert into t1 replace where c1 > 0 select c2 from t2; insert into t3 replace using (a) select c3 from t4
copy into t1 from '/Volumes/a/b' fileformat = csv validate all files = ('a') format_options ('header' = 'true')
merge with schema evolution into t1 using t2 on c1 = c2 when matched then update set * except (a) when not matched by source then delete
optimize t where d = 1 zorder by (a); vacuum t retain 1 hours dry run; restore table t3 to version as of 1; reorg table t4 apply (purge); convert to delta parquet.`/a`
alter table t1 alter column a set tags ('k' = 'v'); alter table t2 cluster by (a); alter table t3 drop feature x; create volume v; describe history t
create view t1 with schema evolution as select c1 from t2
