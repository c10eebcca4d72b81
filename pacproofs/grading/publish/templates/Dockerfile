# PrairieLearn grades on amd64 with no network, so everything is installed here.
FROM --platform=linux/amd64 python:PYTHON_VERSION-slim
COPY requirements.txt pacproofs-*.whl /tmp/install/
RUN pip install --no-cache-dir -r /tmp/install/requirements.txt /tmp/install/pacproofs-*.whl \
    && rm -r /tmp/install \
    && chmod go-rwx /usr/local/lib/pythonPYTHON_VERSION/site-packages/pacproofs
