export {
  type ComplianceOptions,
  type ComplianceSuite,
  complianceSuite,
} from "./check/compliance.js";
