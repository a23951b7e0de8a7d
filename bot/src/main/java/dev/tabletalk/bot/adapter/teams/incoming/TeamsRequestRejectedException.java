package dev.tabletalk.bot.adapter.teams.incoming;

import dev.tabletalk.bot.service.telemetry.ErrorCodeProvider;

/// Signals that a request to the messaging endpoint is rejected, with an HTTP status and an error code for the log.
final class TeamsRequestRejectedException extends Exception implements ErrorCodeProvider {
    private final int httpStatus;

    private TeamsRequestRejectedException(int httpStatus, String code) {
        super(code, null, false, false);
        this.httpStatus = httpStatus;
    }

    static TeamsRequestRejectedException forMalformedRequest(String code) {
        return new TeamsRequestRejectedException(400, code);
    }

    static TeamsRequestRejectedException forUnauthenticatedRequest(String code) {
        return new TeamsRequestRejectedException(401, code);
    }

    static TeamsRequestRejectedException forForbiddenRequest(String code) {
        return new TeamsRequestRejectedException(403, code);
    }

    @Override
    public String getErrorCode() {
        return String.valueOf(getMessage());
    }

    int getHttpStatus() {
        return httpStatus;
    }
}
