// The Point Cloud Library's Ensemble of Shape Functions, for retrieval_peers.py to call.

#include <algorithm>
#include <pcl/features/esf.h>

extern "C" void describe(const float (*points)[3], int count, float *histogram) {
    auto cloud = pcl::make_shared<pcl::PointCloud<pcl::PointXYZ>>();
    for (int at = 0; at < count; at++) {
        cloud->emplace_back(points[at][0], points[at][1], points[at][2]);
    }
    pcl::ESFEstimation<pcl::PointXYZ, pcl::ESFSignature640> estimation;
    pcl::PointCloud<pcl::ESFSignature640> found;
    estimation.setInputCloud(cloud);
    estimation.compute(found);
    std::copy_n(found[0].histogram, 640, histogram);
}
