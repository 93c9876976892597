with (select max(c1) from t1) as top, w as (select c2 from t2) select c3.1, c4[1].2, (c5, 1).1, {p:String}, cast(c6, 'UInt8'), c7::Nullable(String) from t3 final sample 1/10 offset 1/2
select c1 from t1 global any left join t2 using k, j asof left join t3 on c2 >= c3 paste join t4 semi left join t5 on c4 global not in (select c5 from t6)
select distinct on (c1) c2, topK(3)(c3), count(), dateDiff(day, c4, c5), date_add(hour, 1, c6), c7 + interval 1 month, extract(c8, 'a') from t1 group by c1 with rollup with totals having c9
select * apply (toString) except (a), columns('^k') apply max from t1 order by c1 desc nulls last collate 'en' with fill from 1 to 9 step 2 interpolate (a as a + 1) limit 1, 2 by c2 limit 5 with ties
select c1 from t1 into outfile 'a.csv' truncate format CSV
select c1 from cluster('c', d.t1), remote('h', d, t2, 'u', 'p'), view(select c2 from t3), numbers(9), merge('d', '^a') settings a = 1, b = 'x'
select c1 from t1 union distinct select c2 from t2 except all (select c3 from t3) format JSON
create table t1 on cluster '{cluster}' (a UInt8 default 1 codec(Delta, ZSTD(1)) comment 'x', b LowCardinality(Nullable(String)) ttl d + interval 1 day, e Enum8('a' = 1), n Nested(x Int8), m Map(String, Array(Tuple(a Int8))), p ephemeral 0, index i lower(b) type bloom_filter granularity 4, projection j (select a order by b), constraint k check a > 0) engine = ReplicatedReplacingMergeTree('/a/{shard}', '{replica}', v) partition by toYYYYMM(d) primary key a order by (a, location) sample by a ttl d + interval 1 month to volume 'cold', d + interval 1 year delete where a = 1 settings index_granularity = 8192 comment 'x'
create materialized view t1 engine = AggregatingMergeTree order by a populate as select c1 from t2
create materialized view v refresh every 1 hour offset 5 minute depends on u append to t1 definer = a sql security definer as select c1 from t2
create table t1 engine = Memory empty as select c1 from t2; create table t3 clone as t4; create temporary table t5 (a Int8); replace table t6 engine = Log as select 1
create table t1 (a Int8) engine = PostgreSQL('h:5432', 'd', 'x', 'u', 'p'); create table t2 as s3('https://b/a.csv', 'CSV')
create or replace dictionary t1 (k UInt64, v String default '' expression upper(v) injective) primary key k source(clickhouse(query 'select c1 from t2')) layout(hashed()) lifetime(min 1 max 9)
insert into t1 settings async_insert = 1 values (1) (2); insert into t2 format CSV 1,2; insert into t3 (*) select c1 from t4; insert into table function remote('h', d.t5) select 1
insert into t1 from infile 'a.csv.gz' compression 'gzip' format CSV
alter table t1 on cluster c update c1 = c2 + 1 in partition 5 where c3 in (select c4 from t2) settings mutations_sync = 2
alter table t1 delete where c1; alter table t2 move partition id 'a' to table t3; alter table t4 move partition 1 to disk 'd'; alter table t5 modify query select c2 from t6
alter table t1 add projection p (select a order by b), materialize projection p, modify ttl d + interval 1 day, modify setting a = 1, drop partition 1, add index i a type set(0), comment column a 'x'
delete from t1 on cluster c in partition 1 where c1; rename table t2 to t3, t4 to t5 on cluster c; drop table if exists t6 on cluster c sync; truncate table t7 on cluster c
optimize table t1 final deduplicate by a; system drop mark cache; detach table t permanently; attach table t; exists table t; kill query where a = 1; create function f as (x) -> x + 1
