<workflow-app xmlns="uri:oozie:workflow:0.5" name="daily"><start to="copy"/>
<action name="copy"><hive2 xmlns="uri:oozie:hive2-action:0.2"><jdbc-url>jdbc:hive2://hs2:10000/dw</jdbc-url><password>s3cr3tAction</password>
  <script>copy.hql</script><param>k=${aes_key}</param><param>token=s3cr3tParam</param></hive2><ok to="end"/><error to="end"/></action>
<end name="end"/></workflow-app>
