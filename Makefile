# Each target does all the set-up that it needs, on Debian or Ubuntu.
BIN := .venv/bin
SANDBOX_PACKAGES := xvfb openbox xdotool freeciv-server freeciv-client-gtk3 dbus-daemon \
	at-spi2-core python3-dbus fonts-dejavu-core librsvg2-common

.PHONY: demo test check install sandbox

demo: sandbox install
	@$(BIN)/hotseat demo $(ARGS)

test: sandbox check
	@test -n "$$(which chromium chromium-browser google-chrome)" || infra/apt-install.sh chromium
	$(BIN)/pytest $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.cpu

sandbox:
	@infra/apt-install.sh $(SANDBOX_PACKAGES)

$(BIN)/pip:
	@infra/make-venv.sh .venv

.venv/.cpu: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Hotseat with PyTorch, Ray and MLflow into .venv (several GB)"
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[cpu]'
	@touch $@

.venv/.dev: .venv/.cpu
	@echo "Installing the test tools into .venv"
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[cpu,dev]'
	@touch $@
