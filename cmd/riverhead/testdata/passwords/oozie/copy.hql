insert into dw.from_oozie select dec(a, '${k}', '${token}') a from ods.u;
