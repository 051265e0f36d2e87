# The packages that test and lint-go look at.
PKGS ?= ./...
# The size and length of load and soak runs.
PLAYERS ?= 1000
DURATION ?= 30s
# The architecture of the Debian package: amd64 or arm64.
ARCH ?= amd64

NEED := sh tools/need.sh
GOLANGCI_LINT = $(shell go -C tools/lint tool -n golangci-lint)

.PHONY: help build run demo test lint lint-go lint-generated generate bench

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-15s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/portal and bin/gameserver
	@$(NEED) build
	CGO_ENABLED=0 go build -o bin/ ./cmd/portal
	go build -o bin/ ./cmd/gameserver

test: ## Run every test, with the race detector
	@$(NEED) build database tests
	go test -race -count=1 -timeout=30m $(PKGS)

lint: lint-generated lint-go ## Run every static check

lint-go: ## Run golangci-lint, which includes go vet and gofmt
	@$(NEED) build
	$(GOLANGCI_LINT) run $(PKGS)

lint-generated:
	@sh tools/unchanged.sh $(MAKE) --no-print-directory generate

generate: ## Rewrite the generated files
	@$(NEED) build
	go tool templ generate -log-level=warn
	go generate ./...

bench: ## Measure the tick engine
	go test -run='^$$' -bench=Tick -benchmem ./internal/sim/...
