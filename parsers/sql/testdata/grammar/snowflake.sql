select top 5 c1:a.b[0]::number(9, 2), c2['k'], c3 ilike any ('a', 'b'), {'k': c4}, [c5, 1] from t1 sample (10 rows) // note
select c1 from t1 x tablesample bernoulli (5) seed (1), t2 sample system (3) repeatable (9) limit null offset 2
select c1 from t1 changes (information => default) at (stream => 's') end (timestamp => current_timestamp()) x
select c1 from d..t1, identifier('d.s.t2'), table('t3') where c2 regexp 'a' and c3 is not distinct from c4
select c1 from t1 left directed join t2 on c2 = c3 natural join t3 start with c4 is null connect by c5 = prior c6
select listagg(distinct c1, ',') within group (order by c2), first_value(c3 ignore nulls) over (order by c4 rows unbounded preceding) from t1
select filter(c1, x int -> 1), reduce(c2, 0, (a, b) -> 1), c3::array(number), c4::object(a int), c5::vector(float, 3) from t1
select extract(epoch_second from c1), date_part(dow, c2), timeadd(ns, 1, c3), c4 + interval '1 day, 2 hours', trunc(c5, month) from t1
select c1 from t1 match_recognize (partition by c2 order by c3 measures match_number() as n one row per match pattern (a b+) define a as c4 > 1)
select c1 from t1 unpivot include nulls (v for k in (c2 as a, c3 b)) group by all
select c1 from t1, table(split_to_table(c2, ',')) s, table(generator(rowcount => 9)), lateral (select c3 from t2)
select c1 from (values (1, 2)) v (a, b), t1 minus select c2 from t2 union all by name select c3 from t3
select model!predict(c1), snowflake.cortex.complete('m', c2) from t1
create or alter table t1 (a number autoincrement start 1 increment 1 order, b string collate 'en' with masking policy p using (b, a) with tag (k = 'v') comment 'x') cluster by (a) change_tracking = true
create or replace secure recursive view t1 (a) change_tracking = true copy grants comment = 'x' as select c1 from t2
create view t1 with row access policy p on (a) as select c1 from t2
create local temp table t1 like t2 copy grants
create external table t1 (a string as (c1:a::string), d date as to_date(c2)) partition by (d) with location = @s/p/ file_format = (type = json)
create table t1 using template (select array_agg(object_construct(*)) from table(infer_schema(location => '@s')))
create hybrid table t1 (a int primary key, index i (a))
create task k after j finalize = f as merge into t1 using t2 on c1 = c2 when matched then update all by name when not matched then insert all by name
alter task k modify as insert into t1 select c1 from t2
create alert a warehouse = w schedule = '1 minute' if (exists (select 1)) then insert into t1 select c1 from t2
create masking policy p as (v string) returns string -> case when current_role() = 'A' then v end
create file format f type = csv field_optionally_enclosed_by = '"' escape = '\\'
alter table if exists t1 add column a int, b int default 0
alter table t1 alter (column a drop not null, column b set data type string)
alter table t1 modify column a set masking policy p
alter dynamic table t1 refresh
alter table t1 cluster by (a, b)
copy into t1 file_format = (type = csv) pattern = '.*/a/.*'
copy into t1 from 's3://b/p' storage_integration = i files = ('a', 'b') match_by_column_name = case_insensitive
copy into @%t/out from t1 partition by ('d=' || d) header = true
copy files into @a from @b
get @s/p/ file:///tmp/out/ parallel = 4
list @s/p/*; remove @s/p pattern = 'a'; undrop table t1; use secondary roles all; use role "A"
delete from t1 using t2, (select c1 from t3) x where c2 = c3
update t1 set c1 = c2 from t2 where c3 = c4
insert overwrite into t1 select c1 from t2
truncate if exists t1
comment if exists on table t is 'a'
