# A gateway and workers, with all that they need. Put POSTGRES_PASSWORD and GRAFANA_PASSWORD in
# .env, and then, from the project's folder:
#   docker compose --env-file .env -f deploy/compose.full.yaml up --build --detach
name: council-full

x-password: &password ${POSTGRES_PASSWORD:?Set it in .env to letters and digits, and pass --env-file .env}

x-settings: &settings
  COUNCIL_DATABASE_URL: postgresql://council:${POSTGRES_PASSWORD}@postgres/council
  COUNCIL_TEMPORAL_ADDRESS: temporal:7233
  COUNCIL_REDIS_URL: redis://redis:6379
  COUNCIL_DATA_DIR: /data
  COUNCIL_HTTP_HOST: 0.0.0.0
  COUNCIL_HTTP_PORT: 8765

x-council: &council
  build: {context: .., dockerfile: deploy/Dockerfile}
  env_file: [../.env]
  environment: *settings
  # Shared, because a worker reads the pictures that the gateway was sent.
  volumes: ["data:/data"]
  depends_on:
    postgres: {condition: service_healthy}
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s

services:
  # Exactly one: it alone delivers to chat threads.
  gateway:
    <<: *council
    environment:
      <<: *settings
      # Its port is not published, so a client's address can only have been set by nginx.
      FORWARDED_ALLOW_IPS: "*"

  worker:
    <<: *council
    command: [worker, --port, "8765"]
    deploy: {replicas: 2}

  nginx:
    image: nginx:1.28-alpine
    ports: ["127.0.0.1:8765:8080"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    restart: unless-stopped

  postgres:
    image: pgvector/pgvector:pg17
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: council
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256m
    healthcheck:
      # Over TCP, since the server that first fills the data folder listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, council]
      interval: 3s
      retries: 40
    restart: unless-stopped

  redis:
    image: redis:7-alpine
    command: [redis-server, --save, ""]
    restart: unless-stopped

  temporal-schema:
    image: &temporal-tools temporalio/admin-tools:1.31.0
    environment:
      SQL_PASSWORD: *password
    entrypoint: [sh, -ec]
    command:
      - |
        prepare() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u council --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d /etc/temporal/schema/postgresql/v12/$$2/versioned
        }
        prepare temporal temporal
        prepare temporal_visibility visibility
    depends_on:
      postgres: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.31.0
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: council
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic.yaml
    configs:
      - {source: temporal-dynamic, target: /etc/temporal/dynamic.yaml}
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    restart: unless-stopped

  temporal-namespace:
    image: *temporal-tools
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -c]
    command:
      - |
        until temporal operator namespace describe --namespace default >/dev/null; do
          temporal operator namespace create --namespace default --retention 24h
          sleep 2
        done
    depends_on: [temporal]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Set it in .env, and pass --env-file .env}
    ports: ["127.0.0.1:3000:3000"]
    configs:
      - {source: grafana-source, target: /etc/grafana/provisioning/datasources/council.yaml}
      - {source: grafana-dashboards, target: /etc/grafana/provisioning/dashboards/council.yaml}
    volumes:
      - ./grafana:/etc/grafana/council:ro
      - grafana:/var/lib/grafana
    restart: unless-stopped

configs:
  temporal-dynamic:
    content: "{}"
  grafana-source:
    content: |
      apiVersion: 1
      datasources:
        - name: Prometheus
          uid: prometheus
          type: prometheus
          access: proxy
          url: http://prometheus:9090
          isDefault: true
  grafana-dashboards:
    content: |
      apiVersion: 1
      providers:
        - name: Council
          options: {path: /etc/grafana/council}

volumes:
  data:
  grafana:
  postgres:
  prometheus:
