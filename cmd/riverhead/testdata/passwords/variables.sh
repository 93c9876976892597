#!/bin/bash
AES_KEY='s3cr3t/Base64+=='
hive --hivevar password=s3cr3tHivevar -e 'insert into dw.from_variables select dec(a, "${hivevar:password}") a from ods.u'
hive -e "insert into dw.v2 select dec(a, '$AES_KEY') a from ods.u"
hive -e "set hivevar:api_token=s3cr3tSetVar; set k=\${api_token}; insert into dw.v3 select concat(a, '\${hiveconf:k}') a from ods.u"
curl -T a.csv "https://store.example.com/in/a.csv?X-Amz-Signature=s3cr3tSigned"
