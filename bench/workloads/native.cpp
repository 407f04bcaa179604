// The work of the programs here as plain loops: native NAME SIZE.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <vector>
int main(int, char** argv) {
  std::string name = argv[1];
  int n = std::stoi(argv[2]);
  double seen = 0;
  if (name == "saxpy") {
    std::vector<float> x(n), y(n), r(n);
    for (int i = 0; i < n; i++) {
      x[i] = rand() / (float)RAND_MAX;
      y[i] = rand() / (float)RAND_MAX;
    }
    for (int i = 0; i < n; i++) r[i] = 2 * x[i] + y[i];
    for (int i = 0; i < n; i++) seen += std::fabs(2 * x[i] + y[i] - r[i]);
  } else if (name == "matmul_reference") {
    std::vector<float> a(n * n), b(n * n);
    for (int i = 0; i < n * n; i++) {
      a[i] = i % 7;
      b[i] = i % 5;
    }
    for (int pass = 0; pass < 2; pass++)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
          float sum = pass;
          for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
          seen += sum;
        }
  } else if (name == "modern_host") {
    std::mt19937 engine(7);
    std::normal_distribution<float> normal;
    std::vector<float> v(n);
    for (float& x : v) x = 2 * normal(engine);
    std::sort(v.begin(), v.end());
    seen = v[n / 2];
  } else if (name == "attention") {
    std::vector<float> q(n * 32), k(n * 32), v(n * 32, 1);
    for (int i = 0; i < n * 32; i++) {
      q[i] = i % 5 * 0.1f;
      k[i] = i % 7 * 0.1f;
    }
    for (int row = 0; row < n; row++) {
      float sum[32] = {}, most = -INFINITY, weight = 0;
      for (int j = 0; j < n; j++) {
        float score = 0;
        for (int d = 0; d < 32; d++) score += q[row * 32 + d] * k[j * 32 + d];
        float next = std::max(most, score), old = std::exp(most - next), p = std::exp(score - next);
        for (int d = 0; d < 32; d++) sum[d] = sum[d] * old + p * v[j * 32 + d];
        weight = weight * old + p;
        most = next;
      }
      for (float s : sum) seen += s / weight;
    }
  }
  std::printf("%g\n", seen);
}
