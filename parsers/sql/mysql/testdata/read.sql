-- Vitess must read each of these, to the same lineage as our parser.
select a, t.b, shop.t.c from t;
SELECT SQL_NO_CACHE DISTINCT `a` AS `First`, b second, c 'third' FROM `shop`.`T` LIMIT 1, 2;
select 1;
select a from dual, t;
select *, u.* from t natural join u;
select a + 1 total, (a + b) * c, (a), -b, not c, a between b and c, a in (1, b), (a, b) = (1, c) from t;
select case a when b then c else 0 end, case when a > 1 then b end x, if(a, b, c) from t;
select cast(a as char(3)), convert(b, decimal(4, 2)), convert(c using utf8mb4), binary a, a collate utf8mb4_bin from t;
select count(*), count(distinct a, b), sum(a), max(b), group_concat(a order by b desc separator ';'), std(c) from t;
select substring(a from b for c), trim(leading a from b), locate(a, b), left(a, 2), extract(year from c) from t;
select a + interval b day, interval b day + a, date_add(a, interval b hour), timestampdiff(day, a, b) from t;
select a->'$.x', json_extract(a, b), json_object('k', a, b, c), json_arrayagg(c), a member of (b) from t;
select match (a, b) against ('tea' in boolean mode), a regexp b, a like b escape '!' from t;
select shop.to_cents(a), mask_phone(b, 3), now(), current_timestamp, null, true, ?, 1.5, 'x' from t;
select row_number() over (partition by a order by b), lag(a, 1, c) over w, sum(c) over (w rows 1 preceding),
  ntile(4) over (order by c), first_value(a) over w from t window w as (partition by b);
select a, sum(b) from t where c > 1 group by 1 with rollup having sum(b) > 2 order by 2 desc, a;
select t.a, d from t left join u on t.a = u.a right outer join v using (e) cross join w straight_join x on x.f = t.b;
select t.a from (t, u) inner join (v join w on v.e = w.e) on v.e = t.a;
select s.p, l.d from (select a, b from t) s (p, q), lateral (select d from u where u.a = s.p) as l;
select (select max(d) from u where u.a = t.a), exists (select 1 from u) from t where b in (select e from v) or c > all (select f from x);
select a from t where a in ((select d from u) union (select e from v)) and not exists (select * from w where w.e = t.b);
(select a from t order by b limit 1) union all (select d from u) union select e from v order by 1;
with recursive r (n) as (select a from t union all select n + 1 from r where n < 9), s as (select n from r) select n from s;
select a /* b, */ from t use index (i) # join u
where b --c
  = 1 for update;
select /*!50000 a, */ b from t partition (p0) as z;
select @n := @n + a, @@version from t;
insert into o (a, b) select d, e + 1 from u, v on duplicate key update a = a + values(b), b = u.d;
replace o select * from t;
insert ignore into shop.o (select a, b, c from t);
insert into o (a) with s as (select d from u) select d from s;
update t set a = b + 1, c = default where c = 2 order by b limit 3;
update t join u on t.a = u.a set t.b = u.d, u.d = (select max(e) from v) where t.c;
with s as (select d from u) update t, s set b = s.d;
delete from t where a in (select d from u) order by b limit 1;
delete z from t as z join u on z.a = u.a where u.d;
delete from t, u using t, u, v where t.a = u.a and v.e = u.d;
create or replace algorithm = merge view shop.report (p, q) as select a, b + c from t with check option;
create table if not exists copy as select a, b * 2 as twice from t;
