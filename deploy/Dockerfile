# From the project's folder: docker build -f deploy/Dockerfile -t council .
FROM python:3.12-slim AS build
ARG EXTRAS=all
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY adapters/council_adapters adapters/council_adapters
COPY bot bot
COPY council council
COPY storage storage
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m venv /opt/council \
    && /opt/council/bin/pip install --constraint constraints.txt ".[${EXTRAS}]"

FROM python:3.12-slim
RUN useradd --uid 10001 --home-dir /data council && install -d -o council -g council -m 700 /data
COPY --from=build /opt/council /opt/council
ENV PATH=/opt/council/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    COUNCIL_DATA_DIR=/data \
    COUNCIL_HTTP_HOST=0.0.0.0
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8765/healthz')"]
ENTRYPOINT ["council"]
CMD ["serve"]
