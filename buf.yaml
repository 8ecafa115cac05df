version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  # gRPC fixes the names in its health and reflection services.
  ignore:
    - proto/grpc
breaking:
  use:
    - FILE
