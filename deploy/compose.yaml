# One container, on SQLite. From the project's folder:
#   docker compose -f deploy/compose.yaml up --build --detach
name: council

services:
  council:
    build: {context: .., dockerfile: deploy/Dockerfile}
    env_file:
      - {path: ../.env, required: false}
    environment:
      COUNCIL_DATA_DIR: /data
      COUNCIL_HTTP_HOST: 0.0.0.0
      COUNCIL_HTTP_PORT: 8765
    ports: ["127.0.0.1:8765:8765"]
    volumes: ["data:/data"]
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
