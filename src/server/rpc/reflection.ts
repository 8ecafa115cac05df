import {
  createFileRegistry,
  type DescFile,
  type DescService,
  type MessageInitShape,
  toBinary,
} from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { Code, type ServiceImpl } from "@connectrpc/connect";
import type {
  ServerReflection,
  ServerReflectionRequest,
  ServerReflectionResponseSchema,
} from "../../../gen/grpc/reflection/v1/reflection_pb.js";
import { quote } from "../../core/errors.js";

type Answer = MessageInitShape<typeof ServerReflectionResponseSchema>["messageResponse"];

/** Describes the services to tools such as grpcurl. */
export function reflection(services: readonly DescService[]): ServiceImpl<typeof ServerReflection> {
  const files = new Map(
    services.flatMap(({ file }) => withImports(file)).map((file) => [file.proto.name, file]),
  );
  const registry = createFileRegistry(
    ...services.map(({ file }) => createFileRegistry(file.proto, (name) => files.get(name))),
  );

  const answer = ({ messageRequest: request }: ServerReflectionRequest): Answer => {
    switch (request.case) {
      case "listServices":
        return {
          case: "listServicesResponse",
          value: { service: services.map(({ typeName }) => ({ name: typeName })) },
        };
      case "fileByFilename":
        return describe(files.get(request.value), request.value);
      case "fileContainingSymbol": {
        // A method or field is found through the service or message that holds it.
        const holder = request.value.slice(0, request.value.lastIndexOf("."));
        return describe((registry.get(request.value) ?? registry.get(holder))?.file, request.value);
      }
      case "allExtensionNumbersOfType":
        return { case: "allExtensionNumbersResponse", value: { baseTypeName: request.value } };
      default:
        return describe(undefined, "extension");
    }
  };
  return {
    async *serverReflectionInfo(requests) {
      for await (const request of requests) {
        yield {
          validHost: request.host,
          originalRequest: request,
          messageResponse: answer(request),
        };
      }
    },
  };
}

function describe(file: DescFile | undefined, name: string): Answer {
  if (!file)
    return {
      case: "errorResponse",
      value: { errorCode: Code.NotFound, errorMessage: `${quote(name)} is unknown` },
    };
  const fileDescriptorProto = withImports(file).map(({ proto }) =>
    toBinary(FileDescriptorProtoSchema, proto),
  );
  return { case: "fileDescriptorResponse", value: { fileDescriptorProto } };
}

function withImports(file: DescFile): DescFile[] {
  return [...new Set([file, ...file.dependencies.flatMap(withImports)])];
}
