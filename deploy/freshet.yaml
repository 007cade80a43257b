# The settings of every Freshet process in docker-compose.kafka.yml.
api:
  # The containers' addresses. Visitors come from outside this range.
  # Behind a proxy on the host, add its address here, 172.28.0.1, and set public_url.
  trusted_proxies: [172.28.1.0/24]
  unlimited: [172.28.1.0/24]
