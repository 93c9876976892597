# One Kettle job loads many tables. This is an export of the table that tells it which.
params: kettle/ods_parameters.csv

# Who to tell about a change. An entry with a slash is a path, and any other is a pattern of tables.
owners:
  ingestion: [import/, kettle/, ods/]
  warehouse: [dim/, dwd/, dws/]
  finance: [ads.city_revenue, "mysql:report.city_revenue"]
  growth: [ads.rider_churn, ads.unlock_funnel, "mysql:report.win_back"]

# Where personal data enters the warehouse, and the function that makes it safe.
tags:
  pii: ["mysql:ride.riders.name", "mysql:ride.riders.phone", "mysql:ride.riders.birth_date"]
masks: [mask_phone]

# People read these tables directly, so they are not unused.
products: [ads.best_days, ads.unlock_funnel, ads.station_alert]
