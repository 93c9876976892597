# Riverhead on Neo4j. There is no built-in password: put your own in .env, beside this file.
# It must not hold a slash, which the Neo4j image refuses; `openssl rand -base64` can give one.
#
#   printf 'NEO4J_PASSWORD=%s\nRIVERHEAD_WRITE_TOKEN=%s\n' "$(openssl rand -hex 16)" "$(openssl rand -hex 16)" > .env
#   ETL=/path/to/etl docker compose up --build
#
# Then open http://127.0.0.1:8080 and sign in with the token. Without ETL it serves the example warehouse.
services:
  riverhead:
    build: .
    command: [serve, --watch, /etl]
    environment:
      RIVERHEAD_STORE: bolt://neo4j:7687
      RIVERHEAD_WRITE_TOKEN: ${RIVERHEAD_WRITE_TOKEN:?set it in .env, to 16 characters or more}
      RIVERHEAD_READ_TOKEN: ${RIVERHEAD_READ_TOKEN:-}
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env, to 8 characters or more, with no slash}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - ${ETL:-./examples/warehouse}:/etl:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s
      timeout: 5s
      start_period: 2m
    depends_on:
      neo4j:
        condition: service_healthy
    restart: unless-stopped

  neo4j:
    image: neo4j:5.26-community
    environment:
      # The image splits this at each slash, so the password must have none.
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in .env, to 8 characters or more, with no slash}
      NEO4J_dbms_usage__report_enabled: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD-SHELL, 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#neo4j/}" "RETURN 1"']
      interval: 15s
      timeout: 15s
      start_period: 2m
    restart: unless-stopped

volumes:
  neo4j:
