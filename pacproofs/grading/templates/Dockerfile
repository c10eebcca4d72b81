# PrairieLearn grades with no network, so everything is installed here.
FROM python:3.12-slim
COPY requirements.txt pacproofs-*.whl /tmp/install/
RUN pip install --no-cache-dir -r /tmp/install/requirements.txt /tmp/install/pacproofs-*.whl \
    && rm -r /tmp/install \
    && chmod go-rwx /usr/local/lib/python3.12/site-packages/pacproofs
