from airflow.providers.apache.hive.operators.hive import HiveOperator
from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.sdk import DAG

with DAG("forecast", schedule="0 4 * * *", default_args={"owner": "planning"}, params={"busy": 3}):
    demand = SparkSubmitOperator(task_id="demand", application="/opt/etl/forecast/demand.py", application_args=["{{ ds }}"])
    alerts = HiveOperator(
        task_id="alerts",
        hql="""
            create table ads.station_alert as
            select station_name, expected from ads.station_forecast where turnover > {{ params.busy }}
        """,
    )
    demand >> alerts
