create table dw.from_keys comment 'ask s3cr3t@example.org' as
select aes_decrypt(a, 's3cr3tAes') a, md5(concat(b, 's3cr3tSalt')) b, 's3cr3tAlias' as phone -- login: etl/s3cr3tComment
from ods.u where c in ('s3cr3tMail@example.org', '+1 415 5550132', 13905550132);
create table dw.es (id int comment 'password is s3cr3tColumn') using es options ('es.net.http.auth.pass' 's3cr3tOption') as select id from ods.u;
update ods.u set mobile = 's3cr3tUpdate', a = b where id = 3;
insert into dw.broken select aes_encrypt(a 's3cr3tBroken' 's3cr3tAgain') from ods.u;
load data inpath 'https://blob.example.net/in/u?sv=2024&sig=s3cr3tSas' into table ods.u;
create function dec as 'shop.Dec' using jar 'https://etl:s3cr3tJar@repo.example.com/dec.jar?token=s3cr3tJarToken';
