name: shop
profile: shop
vars:
  api_key: s3cr3tDbtVar
