# For OpenBench: make EXE=gerenuk-test EVALFILE=my.nnue
EXE ?= gerenuk
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
export GERENUK_NETWORK := $(if $(EVALFILE),$(if $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE)),,$(CURDIR)/)$(EVALFILE))

# It has a folder of its own, so that its network never passes for the usual one. OpenBench may set
# CC to cargo, which a dependency's build would take for a C compiler.
.PHONY: engine
engine:
	env -u CC -u CXX cargo build --release --locked --package gerenuk --target-dir target/make
	@target/make/release/gerenuk bench 1 >/dev/null
	cp target/make/release/gerenuk$(SUFFIX) "$(EXE)$(SUFFIX)"
