FROM golang:1.26-trixie AS build
RUN apt-get update && apt-get install -y --no-install-recommends libenet-dev pkg-config
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /out/ ./cmd/...

FROM debian:trixie-slim
# The client programs are for backup and restore, and match the server's version in compose.yaml.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libenet7 postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /var/lib/waystone waystone
COPY --from=build /out/ /usr/local/bin/
USER waystone
ENV WAYSTONE_DATA_DIR=/var/lib/waystone \
    WAYSTONE_LISTEN=0.0.0.0:8080 \
    WAYSTONE_GAME_LISTEN=0.0.0.0:7777 \
    WAYSTONE_WS_LISTEN=0.0.0.0:7778
EXPOSE 8080 7777/udp
CMD ["portal", "serve"]
