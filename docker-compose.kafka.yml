# Freshet on Kafka and ClickHouse. docs/cluster.md says how to start it.
name: freshet

x-freshet: &freshet
  build: .
  init: true
  restart: unless-stopped
  environment:
    FRESHET_KAFKA_BROKERS: kafka:9092
    FRESHET_SCHEMA_REGISTRY_URL: http://registry:8081
    FRESHET_CLICKHOUSE_URL: http://freshet:${CLICKHOUSE_PASSWORD:?set CLICKHOUSE_PASSWORD to letters and digits}@clickhouse:8123
    FRESHET_ADMIN_TOKEN: ${FRESHET_ADMIN_TOKEN:?set FRESHET_ADMIN_TOKEN to a long random text}
    FRESHET_SEARCH_TOKEN: ${FRESHET_SEARCH_TOKEN:-}
  configs: [freshet.yaml]
  depends_on:
    kafka: { condition: service_healthy }
    registry: { condition: service_healthy }
    clickhouse: { condition: service_healthy }

x-check: &check
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 2m

services:
  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      <<: *check
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:9092"]

  registry:
    image: confluentinc/cp-schema-registry:8.0.0
    restart: unless-stopped
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka:9092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
    depends_on:
      kafka: { condition: service_healthy }
    healthcheck:
      <<: *check
      test: [CMD, bash, -c, "echo > /dev/tcp/127.0.0.1/8081"]

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    environment:
      CLICKHOUSE_USER: freshet
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set CLICKHOUSE_PASSWORD to letters and digits}
    ulimits:
      nofile: 262144
    volumes: [clickhouse:/var/lib/clickhouse]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8123/ping"]

  worker:
    <<: *freshet
    command: run pipeline --config /freshet.yaml --port 8380
    deploy:
      replicas: 2

  query-1:
    <<: *freshet
    command: run api --config /freshet.yaml --host 0.0.0.0
    volumes: [query-1:/data]

  query-2:
    <<: *freshet
    command: run api --config /freshet.yaml --host 0.0.0.0
    volumes: [query-2:/data]

  web:
    <<: *freshet
    command: run web --config /freshet.yaml --host 0.0.0.0 --api http://balancer:8380
    # The front is given no way into the stores.
    environment:
      FRESHET_SEARCH_TOKEN: ${FRESHET_SEARCH_TOKEN:-}
    depends_on: [balancer]

  balancer:
    image: haproxy:3.2-alpine
    restart: unless-stopped
    ports: ["${FRESHET_PUBLISH:-127.0.0.1:8380}:8380"]
    configs:
      - source: haproxy.cfg
        target: /usr/local/etc/haproxy/haproxy.cfg
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8380/readyz"]

configs:
  freshet.yaml:
    file: deploy/freshet.yaml
  haproxy.cfg:
    file: deploy/haproxy.cfg

networks:
  default:
    ipam:
      config:
        - subnet: 172.28.0.0/16
          gateway: 172.28.0.1
          ip_range: 172.28.1.0/24

volumes:
  kafka:
  clickhouse:
  query-1:
  query-2:
