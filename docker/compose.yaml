# Resizes a running Streams app under load, and checks its state. After `mvn package`:
#   docker compose -f docker/compose.yaml up --build --exit-code-from demo
name: stayput

x-stayput: &stayput
  image: stayput
  pull_policy: never
  environment:
    JAVA_OPTS: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m
  depends_on:
    broker:
      condition: service_healthy

services:
  broker:
    image: apache/kafka:4.4.0
    attach: false
    ports:
      - 127.0.0.1:${STAYPUT_KAFKA_PORT:-19092}:19092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: CONTAINERS://:9092,HOST://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://broker:9092,HOST://127.0.0.1:${STAYPUT_KAFKA_PORT:-19092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server broker:9092
      start_period: 2m
      start_interval: 2s
      interval: 30s
      timeout: 30s

  producer:
    <<: *stayput
    command: demo produce --bootstrap-server broker:9092

  app:
    <<: *stayput
    command: demo app --bootstrap-server broker:9092
    deploy:
      replicas: 2

  demo:
    <<: *stayput
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Root only until the script has become this directory's owner, whom the report must belong to.
    user: root
    volumes:
      - .:/demo
    working_dir: /demo
    entrypoint: [bash, as-owner.sh]
    command: [bash, demo.sh]
