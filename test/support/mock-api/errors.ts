export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly type: string,
    message: string,
    readonly extra: { code?: string; retryAfter?: number; html?: boolean } = {},
  ) {
    super(message);
  }

  get body() {
    const details = this.extra.code ? { error_code: this.extra.code } : undefined;
    return { type: "error", error: { type: this.type, message: this.message, details }, request_id: "req_mock" };
  }
}

export const invalid = (message: string) => new ApiError(400, "invalid_request_error", message);
export const notFound = (message: string) => new ApiError(404, "not_found_error", message);

export const ERRORS = {
  badRequest: () => invalid("The request is invalid."),
  lowBalance: () => invalid("Your credit balance is too low to access the Anthropic API."),
  userSpendLimit: () => invalid("You have reached your specified API usage limits."),
  retention: () => invalid("This model requires data retention to be enabled for your organization."),
  searchDisabled: () => invalid("Web search is not enabled for this organization."),
  unauthorized: () => new ApiError(401, "authentication_error", "Invalid API key."),
  noCredit: () => new ApiError(402, "billing_error", "There is a problem with your billing."),
  forbidden: () => new ApiError(403, "permission_error", "Your API key may not use this resource."),
  unknownModel: () => notFound("model: not found"),
  tooLarge: () => new ApiError(413, "request_too_large", "Request exceeds the maximum size."),
  rateLimit: (retryAfter = 1) => new ApiError(429, "rate_limit_error", "Rate limit exceeded.", { retryAfter }),
  rampLimit: (retryAfter = 1) =>
    new ApiError(429, "rate_limit_error", "Usage rose too fast.", { retryAfter, code: "ramp_limit_exceeded" }),
  spendLimit: () =>
    new ApiError(429, "rate_limit_error", "Monthly limit reached.", { code: "enforced_spend_limit_reached" }),
  serverError: () => new ApiError(500, "api_error", "Internal server error."),
  html502: () => new ApiError(502, "api_error", "<html><body><h1>502 Bad Gateway</h1></body></html>", { html: true }),
  timeout: () => new ApiError(504, "timeout_error", "The request timed out."),
  overloaded: () => new ApiError(529, "overloaded_error", "Overloaded."),
};
export type ErrorName = keyof typeof ERRORS;

export const isErrorName = (name: string | undefined): name is ErrorName => name !== undefined && name in ERRORS;
