# The bot on Postgres. Put POSTGRES_PASSWORD, and any BRUNDAGE_ settings, in .env.
services:
  bot:
    build: .
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    env_file:
      - path: .env
        required: false
    environment:
      DATABASE_URL: postgres://bot@postgres/bot
      # Apart from the URL, so that the password may hold any character.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a POSTGRES_PASSWORD in .env}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - bot:/bot
      # - ./config.toml:/bot/config.toml:ro
    logging: &bounded-logs
      driver: local

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: bot
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while the first start sets the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bot]
      interval: 5s
      retries: 20
    logging: *bounded-logs

volumes:
  bot:
  postgres:
