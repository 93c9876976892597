tags:
  personal: [raw.readers.branch, raw.readers.name, raw.readers.born]
owners:
  loans-team: [loan.sql]
