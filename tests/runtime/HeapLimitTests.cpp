//===- HeapLimitTests.cpp - Reading a container's memory limit ------------===//

#include "runtime/core/gc/HeapLimit.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <unistd.h>

namespace kiln {
namespace {

struct ContainerMemoryTest : testing::Test {
  void TearDown() override { std::filesystem::remove_all(root); }
  void write(const char *path, const char *text) const {
    std::filesystem::path file = root + path;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text;
  }

  std::string root = testing::TempDir() + "kiln-container-" + std::to_string(getpid());
};

TEST_F(ContainerMemoryTest, IsUnlimitedWithoutGroups) {
  EXPECT_EQ(containerMemory(root), SIZE_MAX);
}

TEST_F(ContainerMemoryTest, TakesTheLeastOfTheGroupsAbove) {
  write("/proc/self/cgroup", "0::/a/b/c\n");
  write("/sys/fs/cgroup/a/b/c/memory.max", "max\n");
  write("/sys/fs/cgroup/a/b/memory.max", "3000\n");
  write("/sys/fs/cgroup/a/memory.max", "5000\n");
  EXPECT_EQ(containerMemory(root), 3000U);
}

TEST_F(ContainerMemoryTest, ReadsVersion1MountedAtItsOwnGroup) {
  write("/proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/id\n0::/\n");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  EXPECT_EQ(containerMemory(root), 7000U);
}

} // namespace
} // namespace kiln
