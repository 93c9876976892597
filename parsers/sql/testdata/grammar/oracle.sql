select unique decode(c1, 1, c2), s.nextval, q'[it's]', (c3 - c4) day to second, max(c5) keep (dense_rank last order by c6), cast(c7 as varchar2(9 char)), :1 from t1 where c8(+) = c9;
select connect_by_root c1 from t1 start with c2 is null connect by nocycle prior c3 = c4 order siblings by c5;
select c1 from t1 sample (1) a, t2 partition (p1) b, t3 as of scn 1 c, table(f(c2)) minus select 1 from t4 fetch first 1 percent rows only;
select c1 from t1 pivot (sum(c2) for c3 in ('a' as x)) unpivot (v for k in (c4 as 'b'));
insert first when c1 > 1 then into t1 (a) values (c2) else into t2 select c3 from t3;
insert into t1 a (a.x) select c1 from t2 log errors into e reject limit unlimited;
merge into t1 a using t2 b on (c1) when matched then update set c2 = c3 where c4 delete where c5 when not matched then insert (x) values (c6) where c7;
delete t1 where c1 = 1;
create table t1 (a number(9) default 0 not null enable, b long raw, constraint k primary key (a) using index) pctfree 10 storage (initial 64k) tablespace users;
create or replace force view t1 as select c1 from t2 with read only;
select c1 bulk collect into names from t1;
select c1 from "S"."t1"@"L", t2 sample block (5) seed (1), t3 versions between scn minvalue and maxvalue v, t4 partition for (1) where c2 < = 1
select c1 from t1 x partition by (c2) right outer join t2 on c3 = c4 order by c5 offset 1 row fetch next 5 percent rows with ties
select listagg(c1, ',' on overflow truncate '..' with count) within group (order by c2), to_number(c3 default 0 on conversion error), cursor(select c4 from t2), (c5 - c6) day(3) to second from t1
select json_object(key 'a' is c1, 'b' value c2 format json absent on null), xmlquery('/a' passing c3 returning content), xmlforest(c4 as "A"), c5 is of (only x) from t1
select c1 from t1, xmltable(xmlnamespaces(default 'u'), '/a' passing c2 columns "A" number path 'a', n for ordinality) x, json_table(c3, '$' columns (b varchar2(9) path '$.b')) j
select c1 from t1 pivot xml (sum(c2) for c3 in (any)), table(cast(c4 as list)) (+), lateral (select c5 from t2)
create materialized view t1 build immediate refresh fast start with sysdate next sysdate + 1 with primary key enable query rewrite as select c1 from t2
create materialized view log on t with rowid, sequence (a) including new values
create table t1 (a clob, b number generated always as (1) virtual, supplemental log data (all) columns) segment creation immediate lob (a) store as securefile (tablespace u enable storage in row) partition by range (b) interval (1) (partition p values less than (1))
create table t1 for exchange with table t2; create private temporary table t3 on commit drop definition as select c1 from t4
create or replace force editionable view t1 (a, constraint k primary key (a) rely disable novalidate) bequeath definer as select c1 from t2 with read only constraint r
insert into (select a from t1) select c2 from t2
insert first when c1 > 1 then into t1 into t2 (a) values (c2) else into t3 select c3 from t4
alter table t1 split partition p at (1) into (partition a, partition b) update indexes; alter table t2 modify (a not null, b default 1); alter table t3 set unused (a); purge recyclebin
select p.f@far(c1), g@far from t1 model dimension by (c2) measures (c3) rules (c3[for k in (select c4 from t2)] = 1)
