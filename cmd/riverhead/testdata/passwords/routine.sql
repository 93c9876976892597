create procedure dbo.load_keys as
begin
  declare @password nvarchar(30) = N's3cr3tDeclared';
  exec('insert into dbo.from_routine (a) select dbo.dec(a, ''' + @password + ''') from dbo.u');
end
go
