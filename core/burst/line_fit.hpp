#pragma once

namespace cw::burst {

/// What least squares of y against x need, updated as Welford does.
struct LineFit {
    int count = 0;
    double meanX = 0;
    double meanY = 0;
    /// Sums about the means.
    double squaresX = 0;
    double squaresY = 0;
    double products = 0;

    void add(double x, double y) {
        ++count;
        const double stepX = x - meanX;
        const double stepY = y - meanY;
        meanX += stepX / count;
        meanY += stepY / count;
        squaresX += stepX * (x - meanX);
        squaresY += stepY * (y - meanY);
        products += stepX * (y - meanY);
    }
};

} // namespace cw::burst
