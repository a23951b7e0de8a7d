# The bot with the demo data, and PostgreSQL for its state. Copy .env.example to .env and fill it in first.
name: tabletalk

services:
  bot:
    build: .
    command: [serve, --demo]
    env_file: .env
    environment:
      TABLETALK_STATE_URL: postgresql://tabletalk:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/tabletalk
      TABLETALK_STATE_ENCRYPTION_KEY: ${TABLETALK_STATE_ENCRYPTION_KEY:?set it in .env}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - demo:/var/lib/tabletalk
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 60s
    restart: unless-stopped

  postgres:
    image: postgres:18
    # By default its log would quote failed statements and their values, which contain users' questions.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: tabletalk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - state:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the server that runs during initialization listens on the Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tabletalk]
      interval: 2s
      retries: 30
    restart: unless-stopped

  model:
    profiles: [local-model]
    image: ollama/ollama
    environment:
      # A prompt that exceeds the context length is truncated without an error.
      OLLAMA_CONTEXT_LENGTH: 16384
    volumes:
      - models:/root/.ollama
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
    restart: unless-stopped

  pull-model:
    profiles: [local-model]
    image: ollama/ollama
    command: [pull, "${TABLETALK_MODEL_NAME:-}"]
    environment:
      OLLAMA_HOST: model
    depends_on:
      model:
        condition: service_healthy

volumes:
  demo:
  state:
  models:
