# In a clone: conda env create --file environment.yml, then conda activate kddreport
name: kddreport
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - weasyprint>=68.1 # Brings Pango, which PDF needs and pip cannot install.
  - pip
  - pip:
      - .
