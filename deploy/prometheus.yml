global:
  scrape_interval: 15s

scrape_configs:
  - job_name: gateway
    static_configs:
      - targets: ["gateway:8765"]

  # Docker's DNS gives an address for each replica.
  - job_name: worker
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 8765
