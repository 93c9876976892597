tags:
  personal: [raw.readers.branch, raw.readers.name, raw.readers.born]
owners:
  stock-team: [ring.sql]
