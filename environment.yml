# The same dependencies as pyproject.toml, which a test checks. `make` installs the package itself.
name: dynregret
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - make
  - pip
  - clarabel>=0.10
  - cloudpickle>=3.1
  - cvxpy>=1.6
  - matplotlib-base>=3.10.7
  - narwhals>=2.0
  - numba<0.69,>=0.68
  - numpy>=2.0
  - pandas>=2.2
  - psutil>=6.0
  - scipy>=1.15
  - tqdm>=4.66
  # notebooks
  - ipykernel>=6.30
  - jupyter_client>=8.6
  - jupyterlab>=4.3
  - nbconvert>=7.16.6
  - papermill>=2.6
  - typst-py>=0.14
  # test
  - hypothesis>=6.130
  - mpmath>=1.3
  - mypy>=1.15
  - nbval>=0.11
  - polars>=1.20
  - pytest>=8.3
  - pytest-xdist>=3.6
  - ruff>=0.11
  - xarray>=2025.1
  # dask
  - distributed>=2025.1
  - pip:
      - pepit>=0.5  # not on conda-forge
