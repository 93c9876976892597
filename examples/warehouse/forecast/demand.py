"""Tomorrow's departures at each station, from those of the last four weeks."""
import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
since = F.date_sub(F.lit(sys.argv[1]), 28)

usual = spark.table("dws.station_day").where(F.col("dt") > since).groupBy("station_id").agg(F.avg("departures").alias("departures"))
forecast = usual.join(spark.table("dim.station"), "station_id").select(
    "station_name",
    F.ceil("departures").alias("expected"),
    (F.col("departures") / F.col("docks")).alias("turnover"),
)
forecast.write.mode("overwrite").saveAsTable("ads.station_forecast")
